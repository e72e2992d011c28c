; These come before C's patterns. A class is its interface, and its implementation and categories extend that.
((class_interface . (identifier) @owner "(") @extension)
(class_implementation . (identifier) @owner) @extension
(class_interface . (identifier) @name superclass: (identifier) @body) @definition.class
(protocol_declaration . (identifier) @name) @definition.interface
(class_interface superclass: (identifier) @extends)
(class_interface (parameterized_arguments (type_name . (type_identifier) @implements)))
(protocol_declaration (protocol_reference_list (identifier) @extends))
[(class_interface category: (_) @ignore) (class_implementation category: (_) @ignore)]
[(class_declaration) (protocol_forward_declaration) (property_attributes_declaration) (module_import)] @ignore

; A method goes by the first word of its selector, and is looked up by all of them.
((method_definition . (method_type) @type . (identifier) @name (compound_statement) @body) @definition.method (#set! overrides))
([(protocol_declaration (method_declaration . (method_type) @type . (identifier) @name) @definition.method)
  (qualified_protocol_interface_declaration (method_declaration . (method_type) @type . (identifier) @name) @definition.method)])
([(method_definition) (method_declaration)] @definition (#set! selector))
(class_interface (method_declaration) @scope)
(method_declaration (identifier) @ignore)
(method_parameter (method_type) @type (identifier) @name) @parameter
(block_literal) @function
((struct_declaration . (_) @type . (struct_declarator (_) @name) @field) (#set! declarator))
[(property_declaration) (struct_declaration)] @wrapper
((for_statement type: (_) @type . (pointer_declarator declarator: (identifier) @local) "in"))

((class_implementation . (identifier) @identifier) (#set! silent))
((class_interface . (identifier) @identifier "(") (#set! silent))
((string_literal) @builtin (#match? @builtin "^@") (#set! type "NSString"))
((identifier) @self (#eq? @self "self"))
((identifier) @super (#eq? @super "super"))
((type_identifier) @self (#eq? @self "instancetype"))
((message_expression receiver: (_) @receiver . method: (identifier) @name) @call (#set! anyArguments) (#set! selector))
((selector_expression) @named (#set! spelled "\\(\\s*([\\w:]*\\w)"))
[(method_type (_) @inner) (type_name . (_) @inner) (block_pointer_declarator declarator: (_) @inner)] @same
(typedefed_specifier (protocol_reference_list . (identifier) @inner)) @same
(generic_specifier . (type_identifier) @type (type_name) @argument) @generic
