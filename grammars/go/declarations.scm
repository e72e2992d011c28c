(package_clause (package_identifier) @name) @package
((source_file (comment) @package) (#match? @package "^//(go:build| [+]build) ([^!]|.*!(linux|unix|amd64|go1)\\b)")
  (#not-match? @package "[^!]\\b(linux|unix|amd64|go1)\\b") (#set! conditional))
((import_spec name: (dot)) @import (#set! wildcard))
((import_spec name: (blank_identifier)) @import (#set! binds "nothing"))
(import_spec name: (package_identifier) @alias) @import
((import_spec) @import (#set! binds "(?:^|/)(?:go-)?(\\w+)(?:[-.][^/]*)?(?:/v\\d+)?$"))

(function_declaration) @definition.function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner))) @definition.method
(method_spec) @definition.method
(type_spec type: (struct_type)) @definition.class
(type_spec type: (interface_type)) @definition.interface
((type_spec) @definition.type (#set! distinct))
(type_alias) @definition.type
((const_spec (identifier) @name) @definition.constant (#set! results) (#set! repeats))
((var_spec (identifier) @name) @definition.variable (#set! results))
[(type_declaration) (const_declaration) (var_declaration)] @wrapper

(field_declaration name: (_) @name) @field
(field_declaration !name type: (_) @name @extends) @field
(interface_type (constraint_elem . (_) @extends .))
[(func_literal) (function_type)] @function
[(composite_literal type: (struct_type) @object) (field_declaration type: [(struct_type) (interface_type)] @object)]
[(slice_type element: [(struct_type) (interface_type)] @object) (array_type element: (struct_type) @object)]
[(implicit_length_array_type element: (struct_type) @object) (pointer_type (struct_type) @object) (channel_type (struct_type) @object)]
[(var_spec type: [(struct_type) (interface_type)] @object) (map_type value: (struct_type) @object)]
[(type_assertion_expression type: (interface_type) @object) (type_case (interface_type) @object)]
(parameter_declaration [(struct_type) (interface_type)] @object)

(type_parameter_list (parameter_declaration name: (_) @name) @type_parameter)
(method_declaration receiver: (parameter_list (parameter_declaration type: [
  (generic_type (type_arguments (type_identifier) @type_parameter))
  (pointer_type (generic_type (type_arguments (type_identifier) @type_parameter)))])))
((_ result: (parameter_list (parameter_declaration) @parameter)) (#set! unlisted))
((method_declaration receiver: (parameter_list (parameter_declaration) @parameter)) (#set! unlisted))
(parameter_list (parameter_declaration name: (_)? @name) @parameter)
((variadic_parameter_declaration) @parameter (#set! variadic) (#set! container "slice"))

[(short_var_declaration) (receive_statement left: (_))] @local
((range_clause left: (expression_list . (identifier) @local) right: (_) @value) (#set! key))
((range_clause left: (expression_list (_) . (identifier) @local) right: (_) @value) (#set! element))
(type_switch_statement alias: (_) @local value: (_) @value)
(type_switch_statement alias: (expression_list (identifier) @name) (type_case "case" . type: (_) @type . ":") @local @within)
(expression_list) @pattern.results
[(block) (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)] @scope
[(expression_case) (type_case) (default_case) (communication_case)] @scope
(comment) @comment
