// Describes the host to LLVM, and takes a module through the few passes that pay for their time.
#include "runtime/engine/jit/target.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Transforms/Scalar.h>

#include <mutex>

#include "runtime/engine/jit/guard.h"

namespace tare::jit {
namespace {

using llvm::orc::JITTargetMachineBuilder;

JITTargetMachineBuilder describe_host() {
  static std::once_flag registered;
  std::call_once(registered, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
  JITTargetMachineBuilder host = check(JITTargetMachineBuilder::detectHost());
  host.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
  host.setCodeModel(llvm::CodeModel::Small);
  host.setRelocationModel(llvm::Reloc::PIC_);
  return host;
}

int widest_lanes(const JITTargetMachineBuilder& host) {
  const auto has = [&](const char* feature) {
    return llvm::is_contained(host.getFeatures().getFeatures(), feature);
  };
  if (has("+avx512dq") && has("+avx512bw") && has("+avx512vl")) return 8;
  return has("+avx2") ? 4 : 2;
}

int choose_lanes(int wanted, int widest) {
  if (wanted == 0) return widest;
  if (wanted != 2 && wanted != 4 && wanted != 8) {
    throw std::runtime_error("a vector holds 2, 4 or 8 numbers, not " + std::to_string(wanted));
  }
  if (wanted > widest) {
    throw std::runtime_error("this processor's vectors hold at most " + std::to_string(widest) +
                             " numbers, not " + std::to_string(wanted));
  }
  return wanted;
}

}  // namespace

bool is_huge(const llvm::Module& module) {
  constexpr int kMostInstructions = 12'000;
  int64_t count = 0;
  for (const llvm::Function& function : module) {
    // These become parts of the loads and stores that they serve.
    count += llvm::count_if(llvm::instructions(function), [](const llvm::Instruction& one) {
      return !llvm::isa<llvm::ExtractElementInst, llvm::InsertElementInst, llvm::GetElementPtrInst,
                        llvm::IntToPtrInst>(one);
    });
  }
  return count > kMostInstructions;
}

Target::Target(int lanes)
    : description_(describe_host()), lanes_(choose_lanes(lanes, widest_lanes(description_))) {
  if (description_.getTargetTriple().isX86()) {
    // Dropping a feature also drops all that build on it.
    if (lanes_ < 8) description_.addFeatures({lanes_ == 4 ? "-avx512f" : "-avx"});
  }
  machine_ = check(description_.createTargetMachine());
}

std::unique_ptr<llvm::Module> Target::new_module(llvm::LLVMContext& context) const {
  auto module = std::make_unique<llvm::Module>("kernel", context);
  module->setDataLayout(machine_->createDataLayout());
  module->setTargetTriple(machine_->getTargetTriple().str());
  return module;
}

std::string Target::compile(llvm::Module& module, Product product) {
  const bool quick = is_huge(module);
  machine_->setOptLevel(quick ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Default);
  machine_->setFastISel(quick);
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream out(bytes);
  llvm::legacy::PassManager passes;
  without_unwinding([&] {
    passes.add(llvm::createTargetTransformInfoWrapperPass(machine_->getTargetIRAnalysis()));
    passes.add(llvm::createEarlyCSEPass());
    if (!quick) passes.add(llvm::createLICMPass());
    passes.add(llvm::createDeadCodeEliminationPass());
    const auto file = product == Product::Object ? llvm::CodeGenFileType::ObjectFile
                                                 : llvm::CodeGenFileType::AssemblyFile;
    if (product != Product::Llvm && machine_->addPassesToEmitFile(passes, out, nullptr, file)) {
      throw std::runtime_error("LLVM has no code generator for this processor");
    }
    passes.run(module);
  });
  if (product == Product::Llvm) module.print(out, nullptr);
  return std::string(bytes);
}

}  // namespace tare::jit
