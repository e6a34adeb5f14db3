"""Tables: their cells, their typed form, and the bundled ones."""
