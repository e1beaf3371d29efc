"""What surrounds the open image: commands, menus, the first page and the look."""
