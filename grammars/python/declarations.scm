(function_definition) @definition.function
(class_definition) @definition.class
(type_alias_statement . (type (identifier) @name) (type) @type) @definition.type
((assignment right: (call function: (_) @_maker arguments: (argument_list (keyword_argument name: (_) @_bound value: (_) @type)?))) @type_parameter
  (#match? @_maker "TypeVar$"))
(function_definition type_parameters: (type_parameter (type (identifier) @type_parameter)))
(class_definition type_parameters: (type_parameter (type (identifier) @type_parameter)))
((assignment left: [(identifier) (pattern_list) (tuple_pattern)]) @definition.variable (#set! narrowed) (#set! mayAlias) (#set! attribute))
((assignment left: (attribute object: (identifier) @_self attribute: (_) @name)) @field (#any-of? @_self "self" "cls"))

((decorated_definition (decorator) @_decorator definition: (_) @definition) (#match? @_decorator "\\boverload$") (#set! merge))
((decorated_definition (decorator) @_decorator definition: (_) @definition) (#match? @_decorator "(property|reify)$") (#set! getter))
((decorated_definition (decorator) @_decorator definition: (_) @definition) (#eq? @_decorator "@staticmethod") (#set! static))
((decorated_definition (decorator) @_decorator definition: (_) @definition) (#eq? @_decorator "@classmethod") (#set! classMethod))
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @extends))
(lambda body: (_) @value) @function
(return_statement (_) @value) @return
(expression_statement (yield) @return)

(parameters [(identifier) (default_parameter) (typed_default_parameter)] @parameter)
(lambda_parameters [(identifier) (default_parameter)] @parameter)
(typed_parameter . (identifier) @name) @parameter
((typed_parameter . (list_splat_pattern) @name) @parameter (#set! variadic) (#set! container "list"))
((typed_parameter . (dictionary_splat_pattern) @name) @parameter (#set! variadic) (#set! container "dict"))
((parameters [(list_splat_pattern) (dictionary_splat_pattern)] @parameter) (#set! variadic))
((lambda_parameters [(list_splat_pattern) (dictionary_splat_pattern)] @parameter) (#set! variadic))

((for_statement left: (_) @local right: (_) @value) (#set! element))
((for_in_clause left: (_) @local right: (_) @value) (#set! element))
((with_statement "async" (with_clause (with_item (as_pattern . (_) @value alias: (_) @local)))) (#set! through "__aenter__"))
((with_item (as_pattern . (_) @value alias: (_) @local)) (#set! through "__enter__"))
(except_clause (as_pattern . [(identifier) @type (attribute) @type (tuple (_) @type)] alias: (_) @local))
(named_expression) @local
[(pattern_list) (tuple_pattern) (list_pattern)] @pattern.tuple
(as_pattern_target (tuple) @pattern.tuple)
(as_pattern_target) @pattern.each
[(list_splat_pattern) (dictionary_splat_pattern)] @pattern.each
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @scope

[(if_statement) (elif_clause)] @branch
(conditional_expression . (_) @then . (_) @condition) @branch
(boolean_operator operator: "and") @branch.and
(boolean_operator operator: "or") @branch.or
(not_operator) @branch.not
(while_statement body: (_) @then) @branch.loop
[(list_comprehension body: (_) @then (if_clause (_) @condition) @branch.loop)
  (set_comprehension body: (_) @then (if_clause (_) @condition) @branch.loop)
  (dictionary_comprehension body: (_) @then (if_clause (_) @condition) @branch.loop)
  (generator_expression body: (_) @then (if_clause (_) @condition) @branch.loop)]
(assert_statement . (_) @condition) @branch.assert
((call function: (identifier) @_test arguments: (argument_list . (_) @name . [(identifier) @type (attribute) @type (tuple (_) @type)])) @test
  (#eq? @_test "isinstance"))
(match_statement subject: (_) @name body: (block (case_clause
  (case_pattern (class_pattern (dotted_name . (identifier) @type .))) consequence: (_) @within) @test))
(case_pattern (as_pattern (case_pattern (class_pattern (dotted_name . (identifier) @type .))) (identifier) @local))
[(return_statement) (raise_statement) (continue_statement) (break_statement)] @exit

((import_statement name: (dotted_name) @import) (#set! binds "first"))
(import_statement name: (aliased_import name: (_) @source alias: (_) @alias) @import)
(import_from_statement module_name: (_) @source name: (dotted_name) @name @import)
(import_from_statement module_name: (_) @source name: (aliased_import alias: (_) @alias) @import)
((import_from_statement module_name: (_) @source (wildcard_import) @import) (#set! wildcard))

(decorator) @decorator
(comment) @comment
(module . (comment)* . (expression_statement (string) @docstring))
(function_definition body: (block . (expression_statement (string) @docstring)))
(class_definition body: (block . (expression_statement (string) @docstring)))
