"""Watch a deployed rule: what it promised, and whether later rows show that to be broken."""
