(keyword_argument name: (_) @ignore)
((call function: (identifier) @_super) @super (#eq? @_super "super"))
((identifier) @identifier (#set! self "Self"))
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
((binary_operator left: (_) @receiver operator: ["+" "-" "*" "/"] @name right: (_) @argument) @call (#set! operator) (#set! silent))
[(tuple) (expression_list)] @tuple

(yield "from" (_) @inner) @same
((expression_statement (yield (_) @argument) @builtin) (#set! type "Generator"))
(list . (list_splat (_) @inner)) @same
((list . (_)? @argument) @builtin (#set! type "list"))
([(list_comprehension body: (_) @argument) (generator_expression body: (_) @argument)] @builtin (#set! type "list"))
([(set . (_) @argument) (set_comprehension body: (_) @argument)] @builtin (#set! type "set"))
([(dictionary . (pair key: (_) @argument value: (_) @argument)?) (dictionary_comprehension body: (pair key: (_) @argument value: (_) @argument))]
  @builtin (#set! type "dict"))
([(string) (concatenated_string)] @builtin (#set! type "str") (#set! quoted))
((integer) @builtin (#set! type "int"))
((float) @builtin (#set! type "float"))
([(true) (false)] @builtin (#set! type "bool"))
(none) @builtin
