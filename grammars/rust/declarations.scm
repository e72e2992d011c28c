[(function_item) (function_signature_item)] @definition.function
((attribute_item (attribute (identifier) @_name arguments: (_) @condition)) @decorator (#eq? @_name "cfg") (#set! conditional))
((macro_definition) @definition.function (#set! suffix "!") (#set! gates "#\\[cfg\\(([^\\]]*)\\)\\]\\s*(?:#\\[[^\\]]*\\]\\s*)*\\$"))
[(struct_item) (union_item)] @definition.class
(enum_item) @definition.enum
(trait_item) @definition.interface
(type_item) @definition.type
(associated_type bounds: (_)? @type) @definition.type
(const_item) @definition.constant
(static_item) @definition.variable
(mod_item body: (_)) @definition.module
(impl_item type: (_) @owner) @extension
(impl_item trait: (_) @implements)
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @extends))
(enum_variant) @variant
(field_declaration) @field
((ordered_field_declaration_list type: (_) @type @field) (#set! positional))

((attribute_item (attribute (identifier) @_name value: (_) @source)) . (mod_item !body) @import (#eq? @_name "path"))
((attribute_item (attribute (identifier) @_name value: (_) @source)) . (attribute_item) . (mod_item !body) @import (#eq? @_name "path"))
((mod_item name: (_) @source @alias !body) @import (#set! prefix "mod "))
(extern_crate_declaration name: (_) @source alias: (_) @alias) @import
(use_declaration argument: [(identifier) (scoped_identifier)] @import)
(use_list [(identifier) (scoped_identifier)] @import)
((use_list (self) @import) (#set! source ""))
(use_as_clause path: (_) @source alias: (_) @alias) @import
((use_wildcard (_) @source) @import (#set! wildcard))
((use_wildcard) @import (#set! wildcard) (#eq? @import "*") (#set! source ""))
(scoped_use_list path: (_) @source) @import_prefix

(type_parameters (type_identifier) @type_parameter)
(constrained_type_parameter left: (type_identifier) @name bounds: (_) @type) @type_parameter
(optional_type_parameter name: (type_identifier) default_type: (_) @inner) @type_parameter
((where_predicate left: (type_identifier) @name bounds: (_) @type) @type_parameter (#set! constraint))

(closure_expression body: (_) @value) @function
(function_type) @function
(parameter) @parameter
(closure_parameters [(identifier) (tuple_pattern) (reference_pattern) (mut_pattern) (struct_pattern) (tuple_struct_pattern) "_"] @parameter)
(function_type parameters: (parameters (_) @type @parameter) (#set! positional))
((let_declaration) @local (#set! oneType))
((let_declaration type: (generic_type) @_type) @local (#match? @_type "\\b_\\b") (#set! narrowed))
(let_condition) @local
(assignment_expression left: (identifier) @name right: (_) @value) @assignment
((call_expression function: (field_expression value: (identifier) @name field: (_) @_method) arguments: (arguments . (_) @value .)) @assignment
  (#any-of? @_method "push" "push_back") (#set! element))
((for_expression pattern: (_) @local value: (_) @value) (#set! element))
((match_expression value: (_) @value body: (match_block (match_arm pattern: (match_pattern . (_) @local))))
  (#not-match? @local "^([A-Z]\\w*|\\w*(::\\w+)+)$"))

(tuple_pattern) @pattern.tuple
(slice_pattern) @pattern.tuple
(tuple_struct_pattern) @pattern.variant
(struct_pattern) @pattern.each
(field_pattern name: (_) @key pattern: (_) @inner) @pattern.member
(field_pattern name: (shorthand_field_identifier) @key @inner) @pattern.member
[(mut_pattern) (ref_pattern) (reference_pattern) (captured_pattern) (or_pattern)] @pattern.each

[(block) (if_expression) (while_expression) (for_expression) (match_arm)] @scope
; A macro's tokens are code, unless they only label blocks of it, as in `if #[cfg(unix)] { … } else { … }` or `unix: { … }`.
((macro_invocation (token_tree) @embedded) (#not-match? @embedded "^\\{\\s*(if\\s*#|\\w+:\\s*\\{)"))
((macro_invocation macro: (identifier) @name (token_tree . "{") @embedded) (#not-match? @embedded "^\\{\\s*(if\\s*#|\\w+:\\s*\\{)"))
((macro_invocation (token_tree (token_tree . "{") @embedded) @_all) (#match? @_all "^\\{\\s*\\w+:\\s*\\{"))
((macro_invocation (token_tree (token_tree . "{") @embedded) @within) (#match? @within "^\\{\\s*if\\s*#"))
((macro_invocation (token_tree (token_tree . "[" (token_tree) @condition) . (token_tree . "{") @embedded) @_all) (#match? @_all "^\\{\\s*if\\s*#"))
(attribute_item) @decorator
([(line_comment) (block_comment)] @docstring (#match? @docstring "^/[/*]!"))
[(line_comment) (block_comment)] @comment
