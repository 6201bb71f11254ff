"""Tables in; records, pages and safe writes out."""
