packages:
  - packages/*
  - apps/*

savePrefix: ""

overrides:
  # knip's default release of this needs Node 22.
  strip-json-comments: 5.0.3
