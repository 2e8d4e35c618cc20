std = "lua54"
max_line_length = 110
exclude_files = { "target" }

-- Plugins run without these.
files["rules"] = {
  not_globals = {
    "os", "io", "load", "loadfile", "dofile", "package", "debug", "collectgarbage",
  },
}
