"""The operations, a file for each resource. A docstring is the operation's text in the document."""
