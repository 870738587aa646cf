"""English to logical forms, and logical forms to Prolog goals."""
