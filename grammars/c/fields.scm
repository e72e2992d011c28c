[(assignment_expression left: (_) @write) (update_expression argument: (_) @write)]
(declaration type: (_) @owner declarator: (init_declarator value: (initializer_list (initializer_pair . (field_designator (_) @initializer.type)))))
(compound_literal_expression value: (initializer_list (initializer_pair . (field_designator (_) @initializer)))) @owner
