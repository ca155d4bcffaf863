package main

import (
	"errors"
	"os"
	"path"
	"strings"

	gengo "google.golang.org/protobuf/cmd/protoc-gen-go/internal_gengo"
	"google.golang.org/protobuf/compiler/protogen"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/pluginpb"
)

const module = "wirebench/server/"

// generateMessages runs protoc-gen-go on a descriptor set, and gives the files by their path.
func generateMessages(descriptorSetPath, messageType string) (map[string]string, error) {
	request, err := requestFor(descriptorSetPath)
	if err != nil {
		return nil, err
	}
	plugin, err := protogen.Options{}.New(request)
	if err != nil {
		return nil, err
	}
	for _, file := range plugin.Files {
		if file.Generate {
			gengo.GenerateFile(plugin, file)
		}
		declareNewMessage(plugin, file.Messages, messageType)
	}
	response := plugin.Response()
	if response.Error != nil {
		return nil, errors.New(response.GetError())
	}
	sources := map[string]string{}
	for _, file := range response.File {
		sources[strings.TrimPrefix(file.GetName(), module)] = file.GetContent()
	}
	return sources, nil
}

func requestFor(descriptorSetPath string) (*pluginpb.CodeGeneratorRequest, error) {
	var set descriptorpb.FileDescriptorSet
	data, err := os.ReadFile(descriptorSetPath)
	if err == nil {
		err = proto.Unmarshal(data, &set)
	}
	request := &pluginpb.CodeGeneratorRequest{ProtoFile: set.File}
	var parameters []string
	for _, file := range set.File {
		importPath := module + "pb"
		if name, ok := strings.CutPrefix(file.GetName(), "google/protobuf/"); ok {
			// field_mask.proto is in fieldmaskpb, and so on.
			importPath = "google.golang.org/protobuf/types/known/" +
				strings.NewReplacer("_", "", ".proto", "pb").Replace(name)
		} else {
			request.FileToGenerate = append(request.FileToGenerate, file.GetName())
		}
		parameters = append(parameters, "M"+file.GetName()+"="+importPath+";"+path.Base(importPath))
	}
	request.Parameter = proto.String(strings.Join(parameters, ","))
	return request, err
}

func declareNewMessage(plugin *protogen.Plugin, messages []*protogen.Message, messageType string) {
	for _, message := range messages {
		declareNewMessage(plugin, message.Messages, messageType)
		if string(message.Desc.FullName()) == messageType {
			result := protogen.GoImportPath("google.golang.org/protobuf/proto").Ident("Message")
			file := plugin.NewGeneratedFile(module+"schema/message.go", module+"schema")
			file.P("package schema")
			file.P("func NewMessage() ", result, " { return new(", message.GoIdent, ") }")
		}
	}
}
