"""Looking after the database: connections, backups, erasing and daily upkeep."""
