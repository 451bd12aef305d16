-- Plays TAPE, which is the network's forward pass as networks/tape.py traces it, without its rounding.
-- A step writes the registers that follow `before`.
local scores_of
do
  local registers, values, rows = TAPE.constants, {}, {}
  local OPERATIONS = {
    ADD = function(a, b) return a + b end,
    SUBTRACT = function(a, b) return a - b end,
    MULTIPLY = function(a, b) return a * b end,
    DIVIDE = function(a, b) return a / b end,
    AT_MOST = function(a, b) return flag(a <= b) end,
    MAXIMUM = max, SNAPPED_MAXIMUM = max, MINIMUM = min, FLOOR = floor, ABSOLUTE = abs,
  }

  -- A layer is its biases, and then a row of weights for each input. About half of the inputs are 0.
  local function linear(before, operands, layer)
    local biases, count = layer[1], 0
    for i = 1, #operands do
      local value = registers[operands[i]]
      if value ~= 0 then
        count = count + 1
        values[count], rows[count] = value, layer[i + 1]
      end
    end
    for j = 1, #biases, 4 do  -- four sums in locals take half the time of sums in a table
      local k, l, m = j + 1, j + 2, j + 3
      local a, b, c, d = biases[j], biases[k], biases[l], biases[m]
      for i = 1, count do
        local value, row = values[i], rows[i]
        a, b, c, d = a + value * row[j], b + value * row[k], c + value * row[l], d + value * row[m]
      end
      registers[before + j], registers[before + k], registers[before + l], registers[before + m] = a, b, c, d
    end
  end

  function scores_of(inputs)
    for i = 1, #inputs do registers[i] = inputs[i] end
    for _, step in ipairs(TAPE.steps) do
      local operation, before, operands, layer = OPERATIONS[step[1]], step[2], step[3], step[4]
      if layer then
        linear(before, operands, TAPE.layers[layer])
      else
        for i = 1, #operands / 2 do
          registers[before + i] = operation(registers[operands[2 * i - 1]], registers[operands[2 * i]])
        end
      end
    end
    local scores = {}
    for i, register in ipairs(TAPE.scores) do scores[i] = registers[register] end
    return scores
  end
end
