((variadic_parameter) @parameter (#set! variadic) (#set! positional))
