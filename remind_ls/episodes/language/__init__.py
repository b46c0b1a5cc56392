"""What can be read from English text by rule, with no model. Nothing here touches a file or the store."""
