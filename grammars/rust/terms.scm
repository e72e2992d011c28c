[(lifetime) (mutable_specifier) (remaining_field_pattern) (attribute_item) (inner_attribute_item) (token_tree) (macro_rule)] @ignore
((type_arguments (type_identifier) @ignore) (#eq? @ignore "_"))
(self) @self
[(crate) (super)] @require
((identifier) @identifier (#set! self "Self"))
((type_identifier) @identifier.type (#set! self "Self"))
(field_expression) @member
; `Default::default()` is that of the type which it fills in.
([(struct_expression name: (type_identifier) @receiver
    body: (field_initializer_list (base_field_initializer (call_expression function: (scoped_identifier path: (_) @_trait) @member.path))))
  (let_declaration type: (type_identifier) @receiver value: (call_expression function: (scoped_identifier path: (_) @_trait) @member.path))]
  (#eq? @_trait "Default"))
([(scoped_identifier) (scoped_type_identifier)] @member.path (#set! noField))
(call_expression) @call
((macro_invocation macro: (identifier) @_macro (token_tree) @inner) @same (#eq? @_macro "vec"))
((macro_invocation macro: [(identifier) @name (scoped_identifier name: (_) @name)] "!" @call) (#eq? @name "ready") (#set! suffix "!"))
((macro_invocation macro: [(identifier) @_macro (scoped_identifier name: (_) @_macro)] (token_tree) @inner) @unwrap (#eq? @_macro "ready"))
((macro_invocation macro: [(identifier) @name (scoped_identifier name: (_) @name)]) @call (#set! suffix "!"))
((binary_expression left: (_) @receiver operator: ["+" "-" "*" "/"] @name right: (_) @argument) @call (#set! operator) (#set! silent))
(struct_expression name: (_) @type) @cast
(type_cast_expression) @cast

; The grammar reads `..a.b()` as `(..a).b()`.
(field_expression value: (range_expression (_) @inner .) @same)
[(parenthesized_expression) (await_expression) (unary_expression) (bracketed_type) (unsafe_block) (async_block) (else_clause)] @same
[(reference_expression value: (_) @inner) (reference_type type: (_) @inner) (pointer_type type: (_) @inner)] @same
[(abstract_type trait: (_) @inner) (dynamic_type trait: (_) @inner) (higher_ranked_trait_bound type: (_) @inner)] @same
[(qualified_type type: (_) @inner) (type_binding type: (_) @inner)] @same
(block (_) @inner .) @same
(if_expression consequence: (_) @inner alternative: (_)? @inner) @union.branches
(match_expression body: (match_block (match_arm value: (_) @inner))) @union.branches
(expression_statement [(if_expression) (match_expression)] @inner) @same
(try_expression) @unwrap
(index_expression . (_) @inner (range_expression)) @same
(index_expression . (_) @receiver) @index
[(generic_type) (generic_type_with_turbofish) (generic_function function: (_) @type)] @generic
[(trait_bounds) (bounded_type)] @intersection
[(tuple_expression) (tuple_type)] @tuple

((array_type element: (_) @argument) @builtin (#set! type "slice"))
((array_expression . (_)? @argument) @builtin (#set! type "slice"))
((range_expression "..=") @builtin (#set! type "RangeInclusive"))
((range_expression) @builtin (#set! type "Range"))
([(string_literal) (raw_string_literal)] @builtin (#set! type "str"))
[(primitive_type) (unit_type) (unit_expression)] @builtin
