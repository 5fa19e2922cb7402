"""Between the box and its people: buttons, menus, questions, notices and the director's acts."""
