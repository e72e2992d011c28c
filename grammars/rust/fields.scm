[(assignment_expression left: (_) @write) (compound_assignment_expr left: (_) @write) (reference_expression (mutable_specifier) value: (_) @write)]
(struct_expression body: (field_initializer_list [(field_initializer) @initializer (shorthand_field_initializer (identifier) @initializer)])) @owner
