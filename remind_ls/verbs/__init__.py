"""What every verb is built on: its declaration, its session, and the one way to call it."""
