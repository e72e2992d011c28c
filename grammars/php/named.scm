; Callables that are written as arrays or strings.
((array_creation_expression . (array_element_initializer . (variable_name) @receiver .) . (array_element_initializer . [(string) (encapsed_string)] @named .) .))
((array_creation_expression . (array_element_initializer . (class_constant_access_expression . (_) @receiver . (name) @_class) .)
  . (array_element_initializer . [(string) (encapsed_string)] @named .) .) (#eq? @_class "class"))
((function_call_expression function: (name) @_taker arguments: (arguments . (argument [(string) (encapsed_string)] @named)))
  (#match? @_taker "^(array_map|call_user_func(_array)?|register_shutdown_function|spl_autoload_register|set_(error|exception)_handler)$"))
((function_call_expression function: (name) @_taker arguments: (arguments . (_) . (argument [(string) (encapsed_string)] @named)))
  (#match? @_taker "^(array_(filter|reduce|walk)|u[ak]?sort|preg_replace_callback|add_(action|filter|shortcode)|register_\\w+_hook)$"))
((attribute . (name) @_attribute parameters: (arguments . (argument (string) @named))) (#any-of? @_attribute "DataProvider" "Depends"))

; The Blade views that Laravel is told to render.
((function_call_expression function: (name) @_view arguments: (arguments . (argument (string . (string_content) .) @source @import)))
  (#eq? @_view "view") (#set! prefix "view:") (#set! binds "nothing"))
