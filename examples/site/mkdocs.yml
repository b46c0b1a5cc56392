site_name: Sprinkler
nav:
  - index.md
  - guide/install.md
  - guide/schedules.md
