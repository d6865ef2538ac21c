// A plan as text: an instruction listing, and a Graphviz graph.
#pragma once

#include <iomanip>
#include <seidel/program/detail/plan.hpp>
#include <set>

namespace seidel::detail {

struct Cost {
  double flops = 0, bytes = 0;
};

class Printer {
 public:
  /// `call_costs` is by call.
  Printer(const Plan& plan, std::vector<Cost> call_costs, std::size_t scalar_size)
      : plan_(plan), call_costs_(std::move(call_costs)), scalar_size_(static_cast<double>(scalar_size)) {}

  std::string listing() const {
    std::string text;
    Cost total;
    for (std::size_t i = 0; i < plan_.instructions.size(); ++i) {
      text += title(i) + '\n';
      for (const std::string& line : lines(plan_.instructions[i])) text += "    " + line + '\n';
      const Cost own = cost(plan_.instructions[i]);
      total = {total.flops + own.flops, total.bytes + own.bytes};
    }
    return text + concat("total: ", counts(total), '\n');
  }

  std::string graphviz() const {
    std::string text = "digraph program {\n  node [shape=box, fontname=monospace];\n";
    std::vector<int> source(plan_.size(), none);  // the instruction that a value comes from
    std::set<int> inputs;
    for (int i = 0; i < static_cast<int>(plan_.instructions.size()); ++i) {
      const Instruction& instruction = plan_.instructions[i];
      text += concat("  i", i, " [label=\"", escaped(title(i)), "\\l");
      for (const std::string& line : lines(instruction)) text += escaped(line) + "\\l";
      text += instruction.kind == Instruction::Kind::kernel ? "\"];\n" : "\", style=rounded];\n";

      std::set<int> read;
      if (instruction.kind == Instruction::Kind::wait) {
        read.insert(plan_.calls[instruction.call].outputs[0]);
      } else {
        plan_.for_each_read(instruction, [&](int n) { read.insert(origin(n)); });
      }
      for (const int n : read) {
        if (source[n] != none)
          text += concat("  i", source[n], " -> i", i, " [label=\"", escaped(name(n)), "\"];\n");
        if (plan_.nodes[n].op != Op::variable) continue;
        if (inputs.insert(n).second)
          text += concat("  v", n, " [shape=ellipse, label=\"", escaped(name(n)), "\"];\n");
        text += concat("  v", n, " -> i", i, ";\n");
      }
      plan_.for_each_written(instruction, [&](int n) { source[n] = i; });
    }
    return text + "}\n";
  }

  std::string title(std::size_t i) const {
    const Instruction& instruction = plan_.instructions[i];
    if (instruction.kind == Instruction::Kind::kernel) {
      const bool has_loop = instruction.scalars_begin > instruction.begin;
      return has_loop ? concat(i, ": kernel over ", instruction.length, "; ", counts(cost(instruction)))
                      : concat(i, ": scalars");
    }
    const OperatorKind& kind = plan_.kind_of(plan_.calls[instruction.call]);
    if (instruction.kind == Instruction::Kind::wait) return concat(i, ": wait for ", kind.name);
    return concat(i, kind.traits.communicates ? ": start " : ": call ", kind.name, "; ",
                  counts(cost(instruction)));
  }

 private:
  static std::string counts(const Cost& cost) {
    return concat(std::fixed, std::setprecision(0), cost.flops, " flops, ", cost.bytes, " bytes");
  }

  /// Also of what Graphviz would read as an entity.
  static std::string escaped(const std::string& text) {
    std::string safe;
    for (const char c : text) {
      if (c == '"' || c == '\\') safe += '\\';
      safe += c == '&'    ? "&amp;"
              : c == '\n' ? "\\n"
                          : std::string(1, static_cast<unsigned char>(c) < ' ' ? ' ' : c);
    }
    return safe;
  }

  /// Looks through slices, and through a sweep's start that needed no copy.
  int origin(int n) const {
    const Node& node = plan_.nodes[n];
    const bool is_start_in_place = node.op == Op::copy && !node.is_scalar &&
                                   plan_.nodes[node.args[0]].op == Op::variable &&
                                   plan_.variable_of(n) == plan_.variable_of(node.args[0]);
    return is_start_in_place ? node.args[0] : plan_.base(n);
  }

  /// A variable's new value has a prime. Temporaries begin with %, and values that are never stored with $.
  std::string name(int n) const {
    const int whole = plan_.base(n);
    const Node& node = plan_.nodes[whole];
    std::string text = concat(plan_.places[whole].in_register != none ? '$' : '%', whole);
    if (plan_.variable_of(whole) != none)
      text = plan_.declared.variables[plan_.variable_of(whole)].name + (node.op == Op::variable ? "" : "'");
    if (node.op == Op::constant) {
      const std::complex<double> value = plan_.declared.constants[node.which];
      text = value.imag() == 0 ? concat(value.real()) : concat(value);
    }
    return whole == n ? text
                      : concat(text, '[', plan_.nodes[n].which, ':',
                               plan_.nodes[n].which + plan_.nodes[n].length, ']');
  }

  std::string formula(const Node& node) const {
    static const char* const patterns[] = {
        "#",         "-#",        "conj(#)", "real(#)",   "sqrt(#)",
        "# + #",     "# - #",     "# * #",   "# / #",     "if_positive(#, #)",
        "# + # * #", "# - # * #", "sum(#)",  "dot(#, #)", "norm2(#)"};
    std::string text;
    int next = 0;
    for (const char* c = patterns[static_cast<int>(node.op) - static_cast<int>(Op::copy)]; *c != '\0'; ++c)
      text += *c == '#' ? name(node.args[next++]) : std::string(1, *c);
    return text;
  }

  std::vector<std::string> lines(const Instruction& instruction) const {
    std::vector<std::string> all;
    for (int k = instruction.begin; k < instruction.end; ++k)
      all.push_back(concat(name(plan_.code[k]), " = ", formula(plan_.nodes[plan_.code[k]])));
    if (instruction.kind != Instruction::Kind::call) return all;
    const OperatorCall& call = plan_.calls[instruction.call];
    for (std::size_t j = 0; j < call.outputs.size(); ++j) {
      all.push_back(concat(name(call.outputs[j]),
                           call.residuals.empty() ? "" : ", residual " + name(call.residuals[j]), " = ",
                           plan_.kind_of(call).name,
                           call.starts.empty() ? "(" : ".apply(" + name(origin(call.starts[j])) + ", ",
                           name(call.inputs[j]), ')'));
    }
    return all;
  }

  /// A kernel moves each vector that it reads or stores once.
  Cost cost(const Instruction& instruction) const {
    if (instruction.kind != Instruction::Kind::kernel)
      return instruction.kind == Instruction::Kind::call ? call_costs_[instruction.call] : Cost{};
    std::set<int> vectors;
    const auto touch = [&](int n) {
      if (!plan_.nodes[n].is_scalar && plan_.place(n).storage != none) vectors.insert(n);
    };
    plan_.for_each_read(instruction, touch);
    plan_.for_each_written(instruction, touch);
    double flops = 0;
    for (int k = instruction.begin; k < instruction.scalars_begin; ++k) {
      const Op op = plan_.nodes[plan_.code[k]].op;
      flops += op < Op::sqrt ? 0 : op < Op::add_product || op == Op::sum ? 1 : 2;
    }
    const auto length = static_cast<double>(instruction.length);
    return {flops * length, static_cast<double>(vectors.size()) * length * scalar_size_};
  }

  const Plan& plan_;
  std::vector<Cost> call_costs_;
  double scalar_size_;
};

}  // namespace seidel::detail
