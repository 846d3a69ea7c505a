"""What every bot is to the rest of simbattle, and a module for each built-in one."""
