-- `require`, for the Lua files and arrays near a plugin.
local native, core = ...

local LOADING = {}
local loaded = {}

function core.globals.require(name)
  if type(name) ~= "string" then error("`require` takes the name of a file, not a " .. type(name), 0) end
  local file = native.file_name(name)
  if loaded[file] == LOADING then error(string.format("`%s` requires itself", file), 0) end
  if loaded[file] ~= nil then return loaded[file] end
  core.check_no_probe("requires", file)
  local value, is_code = native.open_module(file, core.globals, core.new)
  if is_code then
    loaded[file] = LOADING
    -- An error must pass with its stack whole, and still leave the file to be tried again.
    local _ <close> = setmetatable({}, { __close = function() loaded[file] = nil end })
    value = core.attach(value)(name)
  end
  loaded[file] = value == nil or value
  return loaded[file]
end
