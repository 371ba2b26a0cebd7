from cart import total


def test_rounds_once():
    assert str(total([{"price": "0.335", "qty": 3}])) == "1.00"
