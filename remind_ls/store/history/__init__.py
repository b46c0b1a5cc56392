"""The tables of snapshots, file versions and revisions, and the journal of a write."""
