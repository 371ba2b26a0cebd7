from decimal import Decimal

CENT = Decimal("0.01")


def total(items):
    exact = sum(Decimal(item["price"]) * item["qty"] for item in items)
    return exact.quantize(CENT)
