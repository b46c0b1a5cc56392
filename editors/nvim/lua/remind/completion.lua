-- Neovim's own completion, as you type. blink.cmp, nvim-cmp and the like need nothing from us, and are left to it.
local client = require("remind.client")

local M = {}

local PAUSE_MS = 60
local ENGINES = { "blink.cmp", "cmp", "mini.completion", "coq" }

local timer = assert(vim.uv.new_timer())

--- Asked at each key, since such a plugin is often loaded on entering Insert mode.
local function has_an_engine()
  local is_automatic = vim.fn.exists("+autocomplete") == 1 and vim.o.autocomplete
  local is_loaded = vim.iter(ENGINES):any(function(name) return package.loaded[name] ~= nil end)
  return is_automatic or is_loaded or vim.g.did_coc_loaded ~= nil
end

--- Where the cursor is, while it is in Insert mode with no menu. A menu that has run empty leaves the mode at "ic".
local function typing_place()
  local is_typing = vim.list_contains({ "i", "ic" }, vim.api.nvim_get_mode().mode) and vim.fn.pumvisible() == 0
  return is_typing and { vim.api.nvim_get_current_buf(), vim.api.nvim_win_get_cursor(0), vim.api.nvim_get_current_line() }
end

local function open_menu(server)
  local flags = vim.split(vim.o.completeopt, ",", { trimempty = true })
  -- By default the first item would be written into the note unasked.
  local needed = vim.list_contains(flags, "noinsert") and { "menuone" } or { "menuone", "noselect" }
  local missing = vim.tbl_filter(function(flag) return not vim.list_contains(flags, flag) end, needed)
  vim.bo.completeopt = table.concat(vim.list_extend(flags, missing), ",")
  vim.lsp.completion.enable(true, server.id, vim.api.nvim_get_current_buf(), { autotrigger = true })
  vim.lsp.completion.get()
end

--- Neovim's own triggers are single characters, and would miss a property's name or a link that is being changed.
--- So the server is asked after each key, and it offers nothing in prose.
local function ask()
  local server, place = client.attached_to(0), typing_place()
  if not (server and place) then
    return
  end
  local params = vim.lsp.util.make_position_params(0, server.offset_encoding)
  server:request("textDocument/completion", params, function(_, result)
    if type(result) == "table" and #result.items > 0 and vim.deep_equal(typing_place(), place) then
      open_menu(server)
    end
  end, vim.api.nvim_get_current_buf())
end

local function on_key()
  if not has_an_engine() and client.attached_to(0) then
    timer:start(PAUSE_MS, 0, vim.schedule_wrap(ask))
  end
end

--- Neovim 0.11 writes an item only as far as its first space.
local function write_the_rest(item, word)
  local whole = item.textEdit.newText
  if #whole > #word and vim.startswith(whole, word) then
    local row, column = unpack(vim.api.nvim_win_get_cursor(0))
    vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, column, { whole:sub(#word + 1) })
    vim.api.nvim_win_set_cursor(0, { row, column + #whole - #word })
  end
end

--- Neovim's own completion keeps the text after the cursor that an item replaces, such as a link's `]]`.
local function remove_replaced_text(item)
  local replaced = vim.tbl_get(item, "data", "replaces") or ""
  local row, column = unpack(vim.api.nvim_win_get_cursor(0))
  if replaced ~= "" and vim.startswith(vim.api.nvim_get_current_line():sub(column + 1), replaced) then
    vim.api.nvim_buf_set_text(0, row - 1, column, row - 1, column + #replaced, {})
  end
end

--- Neovim does that only after CTRL-Y. For one who selects a block and types on, the link would lead nowhere.
local function give_the_block_its_id(item, server)
  if item.additionalTextEdits then
    vim.lsp.util.apply_text_edits(item.additionalTextEdits, vim.api.nvim_get_current_buf(), server.offset_encoding)
  elseif item.command then
    server:exec_cmd(item.command, { bufnr = vim.api.nvim_get_current_buf() })
  end
end

local function on_done()
  local chosen = vim.tbl_get(vim.v.completed_item, "user_data", "nvim", "lsp") or {}
  local server = chosen.client_id and vim.lsp.get_client_by_id(chosen.client_id)
  local typed = vim.api.nvim_get_current_line():sub(1, vim.api.nvim_win_get_cursor(0)[2])
  if server and server.name == client.name and vim.endswith(typed, vim.v.completed_item.word) then
    write_the_rest(chosen.completion_item, vim.v.completed_item.word)
    remove_replaced_text(chosen.completion_item)
    if vim.v.event.reason ~= "accept" then
      give_the_block_its_id(chosen.completion_item, server)
    end
  end
end

function M.setup(as_you_type)
  local group = vim.api.nvim_create_augroup("remind.completion", {})
  vim.api.nvim_create_autocmd("CompleteDone", { group = group, callback = on_done })
  if as_you_type then
    vim.api.nvim_create_autocmd("InsertCharPre", { group = group, callback = on_key })
  end
end

return M
