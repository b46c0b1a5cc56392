"""What keeps a workspace current while a server runs."""
