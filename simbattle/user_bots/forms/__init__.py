"""The `Bot` for each form in which a user can give one. Importing these loads no compiler."""
