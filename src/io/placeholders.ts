/** Unquoted text that means "no class" in a label file, beyond `ABSENT_NAME`. `None` and `-` are plausible classes. */
export const NO_CLASS_PLACEHOLDER = /^(n\/a|n\.a\.|null|nan|\?+|#(value!|ref!|div\/0!|name\?|num!|null!|nv))$/i;
