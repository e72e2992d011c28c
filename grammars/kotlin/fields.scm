(directly_assignable_expression (_) @receiver . (navigation_suffix (simple_identifier) @name) @member)
(directly_assignable_expression (_) @write .)
[(postfix_expression (_) @write ["++" "--"]) (prefix_expression ["++" "--"] (_) @write)]
((call_expression . (_) @_maker (call_suffix (value_arguments (value_argument . (simple_identifier) @initializer . "=")))) @owner
  (#match? @_maker "\\b([A-Z]\\w*|copy)$"))
; Without `val` or `var`, a constructor's parameter is no property.
((class_parameter . (simple_identifier)) @field (#set! unlisted))
