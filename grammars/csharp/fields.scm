[(assignment_expression left: (_) @write) (argument ["out" "ref"] (_) @write)]
[(prefix_unary_expression ["++" "--"] (_) @write) (postfix_unary_expression (_) @write ["++" "--"])]
[(object_creation_expression (initializer_expression (assignment_expression left: (identifier) @initializer)))
  (implicit_object_creation_expression (initializer_expression (assignment_expression left: (identifier) @initializer)))
  (with_expression (with_initializer . (identifier) @initializer))] @owner
((recursive_pattern type: (_) @owner (property_pattern_clause (subpattern . (identifier) @initializer.type . (_)))) (#set! reads))
