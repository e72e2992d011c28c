(keyword_argument name: (_) @ignore)
((identifier) @self (#eq? @self "Self"))
((call function: (identifier) @_super) @super (#eq? @_super "super"))
(identifier) @identifier
(attribute) @member
(member_type (type) @receiver (identifier) @name) @member
((call) @call (#set! guard))
(decorator [(identifier) (attribute)] @callee) @call

[(parenthesized_expression) (type)] @same
(await) @unwrap
(keyword_argument value: (_) @inner) @same
(named_expression value: (_) @inner) @same
(assignment right: (_) @inner) @same
[(list_splat) (dictionary_splat)] @spread
(subscript value: (_) @inner subscript: (slice)) @same
((subscript subscript: (_) @argument) @index (#set! generic))
(generic_type (identifier) @type (type_parameter) @arguments) @generic
(conditional_expression . (_) @inner (_) @inner .) @union
[(boolean_operator) (union_type)] @union
(binary_operator operator: "|") @union
[(tuple) (expression_list)] @tuple

((list . (_)? @argument) @builtin (#set! type "list"))
([(list_comprehension body: (_) @argument) (generator_expression body: (_) @argument)] @builtin (#set! type "list"))
([(set) (set_comprehension)] @builtin (#set! type "set"))
([(dictionary) (dictionary_comprehension)] @builtin (#set! type "dict"))
([(string) (concatenated_string)] @builtin (#set! type "str") (#set! quoted))
((integer) @builtin (#set! type "int"))
((float) @builtin (#set! type "float"))
([(true) (false)] @builtin (#set! type "bool"))
(none) @builtin
