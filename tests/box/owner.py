from calibration import owner


def unlock(client, home):
    """Makes a test client the owner's phone, and returns it."""
    assert client.post("/unlock", data={"pin": owner.setup_pin(home)}).status_code == 204
    return client


def enter_pin(thumb, home):
    """Answers the sheet that asks for the PIN."""
    thumb.find("#pin").fill(owner.setup_pin(home))
    thumb.tap("#unlock")
