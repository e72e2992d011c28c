([(function_declaration) (generator_function_declaration)] @definition.function (#set! ownSelf))
([(function_signature) (method_signature) (abstract_method_signature)] @definition.function (#set! merge))
(method_definition) @definition.method
((method_definition "get") @definition (#set! getter))
[(class_declaration) (abstract_class_declaration)] @definition.class
(interface_declaration) @definition.interface
(type_alias_declaration) @definition.type
(enum_declaration) @definition.enum
[(internal_module) (module)] @definition.module
(lexical_declaration kind: "const" (variable_declarator) @definition.constant)
(variable_declarator) @definition.variable
(variable_declaration (variable_declarator) @definition (#set! functionScoped))
[(lexical_declaration) (variable_declaration) (ambient_declaration)] @wrapper

; Functions given to an object or a prototype: `a.f = function () {}`, `A.prototype.f = () => {}`.
((assignment_expression
  left: (member_expression object: (member_expression object: (_) @owner property: (_) @_prototype) property: (_) @name)
  right: [(function_expression) (arrow_function) (generator_function)] @value) @definition.variable
  (#eq? @_prototype "prototype"))
((assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @name)
  right: [(function_expression) (arrow_function) (generator_function)] @value) @definition.variable
  (#not-any-of? @owner "exports" "module"))
((assignment_expression left: (member_expression object: (identifier) @owner property: (_) @_prototype) right: (object)) @extension
  (#eq? @_prototype "prototype"))

[(public_field_definition) (property_signature) (pair)] @field
((shorthand_property_identifier) @name @value @field)
((assignment_expression left: (member_expression object: (this) property: (_) @name) right: (_) @value) @field (#set! ofSelf))
(required_parameter [(accessibility_modifier) "readonly"]) @field
(optional_parameter [(accessibility_modifier) "readonly"]) @field
((index_signature) @field (#set! name "[]"))
((object (spread_element (_) @inner) @extends) (#set! spread))

([(function_expression) (generator_function)] @function (#set! ownSelf))
(arrow_function body: (_) @value) @function
(function_type) @function
(constructor_type) @function
([(call_signature) (construct_signature)] @function (#set! name "()"))
(class) @object.class
[(object) (object_type)] @object
(return_statement (_) @value) @return

(extends_clause value: (_) @extends . (type_arguments)? @arguments)
(extends_type_clause type: (_) @extends)
(implements_clause (_) @implements)
(type_parameter name: (_) constraint: (_)? @type value: (default_type (_) @inner)?) @type_parameter

((required_parameter pattern: (this)) @parameter (#set! self))
((required_parameter pattern: (rest_pattern)) @parameter (#set! variadic))
(required_parameter) @parameter
((optional_parameter) @parameter (#set! optional))
(arrow_function parameter: (_) @parameter)
(catch_clause parameter: (_) @local)
((for_in_statement kind: _ left: (_) @local "of" right: (_) @value) (#set! element))
(for_in_statement kind: _ left: (_) @local "in")
(assignment_expression "using" left: (_) @name right: (_) @value) @local
(assignment_expression left: (_) @name right: (_) @value) @assignment

[(if_statement) (ternary_expression)] @branch
(unary_expression operator: "!") @branch.not
(while_statement body: (_) @then) @branch.loop
(binary_expression left: [(identifier) (member_expression)] @name operator: "instanceof" right: (_) @type) @test
[(return_statement) (throw_statement) (continue_statement) (break_statement)] @exit

(object_pattern) @pattern.each
(array_pattern) @pattern.tuple
(shorthand_property_identifier_pattern) @pattern.member
(pair_pattern key: (_) @key value: (_) @inner) @pattern.member
(assignment_pattern left: (_) @inner) @pattern.each
(object_assignment_pattern left: (_) @inner) @pattern.each
(rest_pattern) @pattern.each

[(statement_block) (for_statement) (for_in_statement) (catch_clause) (switch_body)] @scope
(decorator) @decorator
(comment) @comment
