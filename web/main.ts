document.body.append("Catalogue");
