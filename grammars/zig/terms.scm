((builtin_function (builtin_identifier) @_builtin (arguments (string) @source)) @require (#eq? @_builtin "@import"))
((builtin_function (builtin_identifier) @_builtin) @self (#eq? @_builtin "@This"))
((builtin_function (builtin_identifier) @_builtin (arguments . (_) @type)) @cast (#eq? @_builtin "@as"))
; In `.init()` the type is the one expected there, which is known where a declaration spells it.
(variable_declaration type: (_) @receiver "=" . [(call_expression function: (field_expression !object) @member) (try_expression (call_expression function: (field_expression !object) @member))])
(call_expression function: (field_expression . "." @receiver) @member)
[(field_expression !object) (error_set_declaration) (error_type) (block_label) (break_label)] @ignore
(identifier) @identifier
(field_expression) @member
(call_expression) @call
(struct_initializer . (_) @type) @cast
(index_expression index: (range_expression) ) @same
(index_expression) @index

(error_union_type ok: (_) @inner) @same
[(pointer_type (_) @inner .) (nullable_type (_) @inner .)] @same
[(parenthesized_expression) (try_expression) (catch_expression) (dereference_expression) (null_coercion_expression) (comptime_expression)] @same
[(unary_expression "&") (binary_expression "orelse")] @same
([(slice_type (_) @argument .) (array_type (_) @argument .)] @builtin (#set! type "array") (#set! ofTypes))
((builtin_type) @builtin (#not-any-of? @builtin "type" "anytype"))
