"""The model as safe text: for the view, the terminal and exports."""
