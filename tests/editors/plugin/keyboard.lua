-- Types into a second Neovim, whose main loop runs as it does for a person. See test_neovim_keyboard.py.
local scenario, init = arg[1], arg[2]
local command = { vim.v.progpath, "--embed", "--headless", "-n", "-i", "NONE", "-u", init, "Diary.md" }
local editor = vim.fn.jobstart(command, { rpc = true })

local function value(expression)
  return vim.rpcrequest(editor, "nvim_exec_lua", "return " .. expression, {})
end

--- For the rest of a command. A message that waits for Enter gets it, and the end checks what it said.
local function is_waiting()
  local state = vim.rpcrequest(editor, "nvim_get_mode")
  if state.mode == "r" then
    vim.rpcrequest(editor, "nvim_input", "<CR>")
  end
  return state.blocking
end

local function await(expression, expected)
  local seen
  local function holds()
    if is_waiting() then
      return false
    end
    seen = value(expression)
    return seen == (expected == nil or expected)
  end
  if not vim.wait(60000, holds, 20) then
    local state = value("{ vim.fn.getline(1, '$'), vim.fn.mode(1), vim.fn.execute('messages') }")
    error(("%s is %s\n%s"):format(expression, vim.inspect(seen), vim.inspect(state)), 2)
  end
end

--- One key at a time, each after the editor has dealt with the last.
local function press(keys)
  for key in keys:gsub("<.->", "\0%0\0"):gmatch("[^%z]+") do
    for _, one in ipairs(key:find("^<") and { key } or vim.fn.split(key, "\\zs")) do
      vim.rpcrequest(editor, "nvim_input", one)
      await("true")
    end
  end
end

local LINE = "vim.api.nvim_get_current_line()"
local ATTACHED = "#vim.lsp.get_clients({ name = 'remind', bufnr = 0 }) == 1"

--- `first` gives the label at the top of the menu, and `accept` is the keys that take it.
local function completes(first, accept)
  local function complete(typed, label, expected)
    press(typed)
    await(first, label)
    press(accept)
    await(LINE, (expected:gsub("|", "", 1)))
    press(" and<Esc>")
    await(LINE, (expected:gsub("|", " and", 1)))
  end
  await(ATTACHED)
  complete("Go🎉 [[ali", "Alien", "🎉 [[Alien]]|")
  complete("o[[]].<Left><Left><Left>ali", "Alien", "[[Alien]]|.")
  complete("o[[Heat#Ca", "Cast", "[[Heat#Cast]]|")
  complete("oSee #sca", "scary", "See #scary|")
  press("o[[]]<Left><Left>bank j")
  await(first, "Bank job")
  press(accept)
  await(LINE, "[[Heat|Bank job]]")
  press("<Esc>:1<CR>O---<CR>---<Esc>Orat")
  await(first, "rating")
  press(accept)
  await(LINE, "rating: ")
  press("<Esc>Go[[Alien#^spa")
  await(("(%s or ''):find('In space') ~= nil"):format(first))
  press(accept)
  await("table.concat(vim.fn.readfile('Alien.md')):find('#scary %^%w+') ~= nil")
  press("<Esc>")
end

--- `is_open` holds once the picker takes keys. `filter` gives the text that it has filtered by, if that lags.
local function picks(is_open, filter)
  local function is_shown(text)
    local has_text = "function(w) return vim.api.nvim_win_get_config(w).relative ~= '' and "
      .. "table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(w), 0, -1, false)):find(%q, 1, true) end"
    await(("vim.iter(vim.api.nvim_list_wins()):any(%s)"):format(has_text:format(text)))
  end
  local function pick(subcommand, typed, preview, keys)
    press(subcommand and (":Remind %s<CR>"):format(subcommand) or "")
    await(is_open)
    press(typed)
    if filter then
      await(filter, typed)
    end
    is_shown(preview)
    press(keys or "<CR>")
  end
  local function is_at(place)
    await("vim.fn.mode() .. ' ' .. vim.fn.expand('%:.') .. ':' .. vim.fn.line('.')", "n " .. place)
  end
  await(ATTACHED)
  pick("notes", "heat", "Not like [[Alien]]")
  is_at("Heat.md:1")
  pick("backlinks", "diary", "Saw Alien again.")
  is_at("Diary.md:5")
  pick("tags", "scary", "Alien.md")
  pick(nil, "space", "rating: 10")
  is_at("Alien.md:7")
  pick("properties", "rating", "10 (1)")
  pick(nil, "heat", "aliases: [Bank job]")
  await("vim.fn.expand('%:.')", "Heat.md")
  pick("tasks", "return", "In space.", "<C-c>")
  await("vim.bo.filetype", "markdown")
  local is_preview = "function(b) return vim.bo[b].syntax == 'markdown' and vim.bo[b].buftype == 'nofile' end"
  await(("vim.iter(vim.api.nvim_list_bufs()):any(%s)"):format(is_preview), false)
  pick("restore", "gone", "# Gone")
  is_at("Gone.md:1")
end

local SCENARIOS = {
  built_in = function()
    local first = "vim.fn.pumvisible() == 1 and vim.fn.complete_info({ 'matches' }).matches[1].abbr or nil"
    completes(first, "<C-n><C-y>")
    press("Goplain words<CR>#fi")
    await(first, "film")
    press("<CR>next<Esc>") -- Nothing is chosen unasked.
    await("table.concat(vim.fn.getline(vim.fn.line('$') - 2, '$'), '/')", "plain words/#fi/next")

    -- Typing on takes the selected item too, and a block gets its id.
    press("Go[[]]<Left><Left>bank")
    await(first, "Bank job")
    press("<C-n> and<Esc>")
    await(LINE, "[[Heat|Bank job]] and")
    for target, words in pairs({ Heat = "not like", [""] = "saw alien" }) do
      press(("Go[[]]<Left><Left>%s#^%s"):format(target, words))
      await(("(%s or ''):lower():find(%q) == 1"):format(first, words))
      press("<C-n> and<Esc>")
      local id = assert(value(LINE):match("^%[%[%a*#%^(%w+)%]%] and$"), value(LINE))
      local lines = target == "" and "vim.fn.getline(1, '$')" or "vim.fn.readfile('Heat.md')"
      await(("table.concat(%s):find(' ^%s', 1, true) ~= nil"):format(lines, id))
    end

    press(":write<CR>:Remind notes<CR>")
    await("vim.fn.getcmdprompt()", "Notes (43). Narrow to: ")
    press("reel 17<CR>")
    await("vim.fn.getcmdprompt():find('Type number') ~= nil")
    press("1<CR>")
    await("vim.fn.expand('%:.')", "Reel 17.md")
  end,
  blink = function()
    local is_open = "package.loaded['blink.cmp'] and require('blink.cmp').is_menu_visible()"
    completes(is_open .. " and (require('blink.cmp').get_items()[1] or {}).label or nil", "<C-y>")
  end,
  cmp = function()
    local is_open = "package.loaded.cmp and require('cmp').visible()"
    completes(is_open .. " and require('cmp').get_entries()[1].completion_item.label or nil", "<C-y>")
  end,
  snacks = function()
    picks("vim.bo.filetype == 'snacks_picker_input' and vim.fn.mode() == 'i'", "Snacks.picker.get()[1].matcher.pattern")
  end,
  telescope = function() picks("vim.bo.filetype == 'TelescopePrompt' and vim.fn.mode() == 'i'") end,
  fzf = function() picks("vim.bo.filetype == 'fzf' and vim.fn.mode() == 't' and vim.fn.search('\\\\d/\\\\d', 'nw') > 0") end,
  installed = function()
    await(ATTACHED)
    press(":Remind stats<CR>")
    await("vim.b.lsp_floating_preview ~= nil")
    press(":help :Remind-notes<CR>")
    await("vim.fn.expand('%:t')", "remind.txt")
  end,
}

local ok, problem = xpcall(function()
  value("vim.api.nvim_exec2('set columns=140 lines=40 | doautocmd <nomodeline> UIEnter', {})")
  SCENARIOS[scenario]()
  local shown = value("vim.fn.execute('messages')")
  assert(not shown:find("stack traceback") and not shown:find("Error") and not shown:find("E%d+:"), shown)
end, debug.traceback)

vim.rpcnotify(editor, "nvim_command", "qall!")
if vim.fn.jobwait({ editor }, 20000)[1] == -1 then
  vim.fn.jobstop(editor)
end
if not ok then
  io.stderr:write(problem)
  os.exit(1)
end
