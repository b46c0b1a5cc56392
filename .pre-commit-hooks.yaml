- id: remind-check
  name: Check links between notes
  description: Report broken links in Markdown, as the repository's site generator or GitHub reads them.
  entry: remind-ls check
  language: python
  # Renaming a heading or deleting a page breaks links in files that the commit does not touch.
  pass_filenames: false
  always_run: true
