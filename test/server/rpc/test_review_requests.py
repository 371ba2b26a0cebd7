"""The review, as the editor asks for it."""

from transcript import Transcript


def test_commands_without_a_recorded_diff_are_counted_for_the_session_and_a_turn(machine):
    transcript = Transcript().user("One").bash("rm a").say("Done.").user("Two")
    second = transcript.last
    machine.put(transcript.bash("git mv b c").say("Done."))
    sidecar = machine.sidecar()
    assert sidecar.ask("review", session=transcript.id)["unrecordedCommands"] == 2
    assert sidecar.ask("review", session=transcript.id, turn=second)["unrecordedCommands"] == 1
