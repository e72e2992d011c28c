[(assignment left: (attribute) @write) (augmented_assignment left: (_) @write) (delete_statement (attribute) @write)]
[(pattern_list (attribute) @write) (tuple_pattern (attribute) @write) (as_pattern_target (attribute) @write)]
((assignment left: (pattern_list (attribute object: (identifier) @_self attribute: (_) @name) @field)) (#eq? @_self "self"))
((call function: (_) @_maker arguments: (argument_list (keyword_argument) @initializer)) @owner
  (#match? @_maker "(^cls|\\b_?[A-Z]\\w*|\\b(replace|create))$"))
