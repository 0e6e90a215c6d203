# The terminal's own palette, whether that is dark or light.
format: 1
background: ansi_default
surface: ansi_default
panel: ansi_default
foreground: ansi_default
muted: ansi_default
border: ansi_bright_black
primary: ansi_blue
secondary: ansi_cyan
accent: ansi_magenta
success: ansi_green
warning: ansi_yellow
error: ansi_red
