"""Episodes, entities, tasks and concepts, kept as notes."""
