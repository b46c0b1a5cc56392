"""What differs between the tools that read a folder of Markdown. Each has a module, which `markers` names."""
