"""Write a rule's conditions in another language."""
