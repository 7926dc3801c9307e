' What a click or a picked pattern does on this sheet, if it has a board.
Option Explicit

Private Sub Worksheet_BeforeDoubleClick(ByVal Target As Range, Cancel As Boolean)
    If Not IsOnBoardOf(Target.Worksheet, Target) Then Exit Sub
    Cancel = True
    Obey "toggle", Target
End Sub

Private Sub Worksheet_SelectionChange(ByVal Target As Range)
    On Error Resume Next
    NoteSelection Target.Worksheet, Target
End Sub

' The list is set back at once, so that the same pattern can be picked twice.
Private Sub Worksheet_Change(ByVal Target As Range)
    Dim listCell As Object, title As String

    On Error GoTo Done
    Set listCell = CellsOrNothing(Target.Worksheet, "LifePlace")
    If listCell Is Nothing Then Exit Sub
    If Target.Address <> listCell.Address Or listCell.HasFormula Then Exit Sub
    title = Trim$(CStr(listCell.Value))
    If title = "" Or title = LIST_PROMPT Then Exit Sub
    listCell.Value = LIST_PROMPT
    Obey "place", title
Done:
End Sub
