"""What is kept from agents and models. `screen.py` is the way in."""
